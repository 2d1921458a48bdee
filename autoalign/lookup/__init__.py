"""One record at a time: the model of `linking`, on a record and a shortlist of a prepared target."""
