/* plain_name.h: names as a programmer would say them. */
#pragma once

/* `ns::Grid<double>::at<2>(int) const` becomes `ns::Grid::at`. Free the result. */
char *plain_name(const char *declaration);
/* The same for a symbol of C, C++ or Fortran, mangled or not, less suffixes such as `.constprop.0`. */
char *plain_name_of_symbol(const char *symbol);
