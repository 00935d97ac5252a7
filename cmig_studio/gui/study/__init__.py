"""Ask people: rating pages out, and answers in."""
