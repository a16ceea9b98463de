// Stands in for bcryptprimitives.dll, which Wine 8.0 lacks, and from which Rust's standard library takes its
// random numbers. Only scripts/test-packages uses it. It is not part of any package.

#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID bytes, ULONG count);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
