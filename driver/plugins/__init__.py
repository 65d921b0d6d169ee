"""The dialects and passes that can be named, and the plug-ins that add to them."""
