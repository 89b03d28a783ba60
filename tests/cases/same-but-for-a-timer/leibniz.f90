program leibniz
  implicit none
  integer(8) :: started, stopped, rate
  integer :: k
  real(8) :: quarter
  call system_clock(started, rate)
  quarter = 0
  do k = 0, 20000
    quarter = quarter + (1 - 2 * mod(k, 2)) / (2d0 * k + 1)
  end do
  call system_clock(stopped)
  print *, 4 * quarter
  print '(a, f14.9, a)', 'took', real(stopped - started, 8) / rate, ' s'
end program
