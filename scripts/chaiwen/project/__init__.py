"""The folder that the author works in: what setup puts there, and whether all is well."""
