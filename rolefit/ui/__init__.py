"""The reviewer app: a thin Streamlit layer that reaches stored data only through the service.

server.py serves it behind guard.py. frame.py draws the header and hands an `AppPage` to the open tab, a module in
tabs/. Everything that outlives a page is in `service.backend`, and all HTML goes through markup.py.
The table and the buttons that decide are that HTML too: clicks.py receives their clicks, and deciding.py records them.
"""
