"""The reviewer app: a thin Streamlit layer on the service."""
