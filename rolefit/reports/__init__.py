"""One report model, and a module per format."""
