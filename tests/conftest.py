import os

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already run side by side

from hypothesis import HealthCheck, settings

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=40, derandomize=True, **common)
settings.register_profile("long", max_examples=10_000, **common)
settings.load_profile("quick")
