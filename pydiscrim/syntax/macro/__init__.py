"""The macro language, which turns script text into the text that is split into statements."""
