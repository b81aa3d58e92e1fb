local seen = {}
for i = 1, 10000 do
    seen["word" .. math.random(3001)] = i
end
print(next(seen))
