"""The bars around the views: tabs above, the sentence under them, the status below."""
