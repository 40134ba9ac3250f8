"""What is modelled: roles, subjects, the reduction of rows to cells, and the coded design matrix."""
