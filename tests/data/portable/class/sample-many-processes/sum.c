#include <stdio.h>
#include <unistd.h>

int main(int count, char **words) {
    char command[1000];
    snprintf(command, sizeof command, "%s child", words[0]);
    for (int started = 0; count == 1 && started < 24; started++) {
        if (!popen(command, "r")) return 1;
    }
    sleep(count == 1 ? 1 : 3);
    printf("3 €\n");
}
