"""The account review of `lab ctr terms`. All of it is our addition."""
