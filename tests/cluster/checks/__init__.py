"""What must hold for a job across machines."""
