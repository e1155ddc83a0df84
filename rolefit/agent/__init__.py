"""The five-node agent, which reads and writes documents only through the MCP file server.

graph.py wires the nodes of nodes.py, which work with a `Workspace`: the settings, the store, the file server
(files.py, connect.py) and the models. jobs.py and pool.py read the inputs, and accounting.py settles who is a
candidate. ranker.py orders them: screening.py cuts a big pool, evaluator.py has the judges assess each person, and
workers.py or remote_stages.py says where. head_start.py starts workers early, and publishing.py writes the reports.
"""
