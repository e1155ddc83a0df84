"""The matching server and the stage servers: registration only."""
