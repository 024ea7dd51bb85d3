/* Stands in for `py`, the launcher from python.org: runs PYTHON with the same arguments. */
#include <windows.h>

#include <shlwapi.h>
#include <wchar.h>

int wmain(void) {
    static wchar_t line[1 << 16] = L"\"" PYTHON L"\" ";
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION python;
    DWORD code = 1;
    wcscat(line, PathGetArgsW(GetCommandLineW()));
    if (CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &python)) {
        WaitForSingleObject(python.hProcess, INFINITE);
        GetExitCodeProcess(python.hProcess, &code);
    }
    return (int)code;
}
