"""What the command line, the matching server and the reviewer app share.

`workspaces` opens a Workspace. The other modules are what can be done with one.
"""
