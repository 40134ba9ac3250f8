"""Read, assign roles, clean, reshape and reduce."""
