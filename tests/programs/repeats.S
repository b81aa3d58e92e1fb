/* Copies and fills with `rep`, in functions of a few instructions each. */
#define FUNCTION(name) .type name, @function; name
#define END(name) ret; .size name, . - name

        .globl _start
FUNCTION(_start):
        call copy_bytes
        call copy_words
        call fill
        call fill_nothing
        mov $60, %eax
        xor %edi, %edi
        syscall
        END(_start)

FUNCTION(copy_bytes):
        mov $from, %esi
        mov $to, %edi
        mov $4096, %ecx
        rep movsb
        END(copy_bytes)

FUNCTION(copy_words):
        mov $from, %esi
        mov $to, %edi
        mov $512, %ecx
        rep movsq
        END(copy_words)

FUNCTION(fill):
        mov $to, %edi
        mov size, %ecx
        rep stosl
        END(fill)

FUNCTION(fill_nothing):
        mov $to, %edi
        xor %ecx, %ecx
        rep stosw
        END(fill_nothing)

        .data
size:   .long 1024
from:   .skip 4096
to:     .skip 4096
