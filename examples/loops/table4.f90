! The paper's fourth test. It reads outside b, so it needs --skip-out-of-bounds.
real a(4,4)
real b(4,4)
do i = 2, 4
  do j = 2, 4
    a(i,j) = b(i-2,j-1) + b(i-1,j-1) + b(i-1,j-2)
  end do
end do
end
