"""TFLite and Circle, which differ only in their schemas."""
