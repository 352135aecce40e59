"""Give each difference between matched logs a verdict: noise, likely noise or a clear change."""
