"""The programs that Bezzel is measured against, one a file."""
