print(input(
