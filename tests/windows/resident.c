/* A script behind the bridge cannot stay running. This detector does, and numbers its answers. */
#include <stdio.h>

int main(void) {
  for (int c = 0, lines = 0; (c = getchar()) != EOF;) {
    if (c != '\n') continue;
    printf("{\"findings\": [{\"code\": \"answer_%d\"}]}\n", ++lines);
    fflush(stdout);
  }
  return 0;
}
