"""The reviewer app: a thin Streamlit layer on the service. `desk`, `guard`, `markup` and `mask` need no Streamlit."""
