"""Stage 1: message-passing flows, their networks, and the search among them."""
