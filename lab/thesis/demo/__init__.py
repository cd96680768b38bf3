"""What `lab demo` trains, so that every page of the app is filled."""
