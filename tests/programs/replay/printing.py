two, three, seven = float("2"), float("3"), float("7")
print("add(parsed,parsed)", two + three, "sub(parsed,parsed)", f"{seven - two:.3f}", "div(parsed,parsed)", two / three)
