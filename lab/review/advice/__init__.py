"""What to do about an account: what to exclude, what to add, and what to untangle."""
