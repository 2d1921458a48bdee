"""An index as a service of the W3C Reconciliation Service API 0.2, which OpenRefine speaks."""
