rows = sc.textFile(data + "/access.log").map(lambda line: line.split(" ")).map(lambda f: (f[0], int(f[9]))).collect()
print(len(rows), *rows[-1])
