def freshers_in_wordcount(text):
    return len(text.split())


if __name__ == "__main__":
    import sys

    for line in sys.stdin:
        print(freshers_in_wordcount(line))
