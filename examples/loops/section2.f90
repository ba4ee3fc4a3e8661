! The program of the paper's section 2: each column on its own processor.
real a(8,8)
real b(8,8)
!dist$ decompose a(8,8), b(8,8) into mask(1,8)
!dist$ distribute mask(i,j) = j
do i = 1, 8
  do j = 4, 8
    a(i,j) = b(i,j-1)
  end do
end do
end
