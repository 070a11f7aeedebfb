/* Does nothing, so its time is that of starting a process. */
int main(void) { return 0; }
