"""Results to headings, sentences and tables. This layer reads results and computes no statistic."""
