import math

def closest(point, centers):
    return min(range(len(centers)), key=lambda i: math.dist(point, centers[i]))

points = sc.textFile(data + "/points.txt").map(lambda line: [float(x) for x in line.split()]).cache()
centers = points.take(10)
for _ in range(10):
    clusters = (points
                .map(lambda point: (closest(point, centers), (point, 1)))
                .reduceByKey(lambda a, b: ([x + y for x, y in zip(a[0], b[0])], a[1] + b[1])))
    for i, (total, count) in clusters.collectAsMap().items():
        centers[i] = [x / count for x in total]
for center in centers:
    print(f"{center[0]:.3f} {center[1]:.3f}")
points.unpersist()
