// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: not acc-cc -fsyntax-only -fno-caret-diagnostics -DMISSPELT %s 2>&1 | FileCheck %s --check-prefix=MISSPELT
// CHECK: :[[@LINE+1]]:13: error: this file declares no function 'missing'
#pragma acc routine(missing) seq
// CHECK: :[[@LINE+1]]:13: error: expected a function after this directive
#pragma acc routine seq
int variable;
// CHECK: :[[@LINE+1]]:13: error: this file declares no function 'elsewhere'
#pragma acc routine bind("elsewhere")
void f(void);

#pragma acc routine(later)
void later(void);

#ifdef MISSPELT
// MISSPELT: :[[@LINE+1]]:21: error: invalid OpenACC clause 'sek'
#pragma acc routine sek
void g(void);
#endif
