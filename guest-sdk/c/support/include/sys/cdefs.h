/* glibc's home for __BEGIN_DECLS. */
#include <features.h>
