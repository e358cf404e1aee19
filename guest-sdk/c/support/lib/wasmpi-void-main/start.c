/* Calls `void main(void)`. */
void users_main(void) __asm__("main");

int __main_void(void) {
    users_main();
    return 0;
}
