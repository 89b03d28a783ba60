program printing
  real(8), volatile :: two = 2, three = 3, seven = 7
  real(4) :: single
  single = two - seven
  print *, 'add(2,3)', two + three, 'sub(7,2)', seven - two
  write (*, '(a, f10.3, a, es14.5, a, i5)') 'sub(2,7)', single, ' div(2,3)', two / three, ' to-int(div(7,2))', int(seven / two)
end program
