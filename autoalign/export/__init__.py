"""Link formats and the merged graph."""
