int main(void) {
    int *volatile nothing = 0;
    return *nothing;
}
