"""Reads a job advert into its title and requirements, and checks criteria before anyone is judged by them."""
