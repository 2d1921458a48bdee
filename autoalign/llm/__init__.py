"""Language models: their clients, the reply cache, type matching and the judge of links."""
