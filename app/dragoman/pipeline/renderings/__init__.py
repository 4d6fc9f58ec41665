"""One rendering for one term: drafts follow the translator, the memory and the rest of the job."""
