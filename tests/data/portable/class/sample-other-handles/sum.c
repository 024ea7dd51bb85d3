/* Right, unless it has been given a pipe besides its own three streams. */
#include <stdio.h>
#ifdef _WIN32
#include <windows.h>
#endif

int main(void) {
    int others = 0;
#ifdef _WIN32
    HANDLE out = GetStdHandle(STD_OUTPUT_HANDLE), err = GetStdHandle(STD_ERROR_HANDLE);
    HANDLE in = GetStdHandle(STD_INPUT_HANDLE);
    for (UINT_PTR number = 4; number < 1024; number += 4) {
        HANDLE one = (HANDLE)number;
        others += one != in && one != out && one != err && GetFileType(one) == FILE_TYPE_PIPE;
    }
#endif
    printf("%d €\n", 3 + others);
}
