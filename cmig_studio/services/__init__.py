"""The chat client, HTTP, downloads and keys."""
