"""Common Vietnamese name parts, which names-dataset lacks. Model-written, without diacritics."""

SURNAMES = """
Nguyen Tran Pham Hoang Huynh Phan Dang Bui Ngo Duong Dinh Trinh Doan Luong Truong Dao Mai Lam Cao
Luu Vuong Phung Quach Thai Chau Nghiem Trieu Kieu Khuc Luc Mac Ninh Thach Tieu Tong Ton Vien Banh
Diep Dam Giap Khong Lai Lieu Luyen Nhan Ong Phi Quan Tang Thieu Thoi Tiet Uong Vong Chu Dau Dong
Hua Khuat Khuong Leu Luan Nham Nong Sam Tao Trac Trang Ung Bach Bien Chung Danh Giang Hau Huong
Kha Khau Lang Lau Mach Nghe Nhu Phu Tat Tham Tra Trung Le Vu Vo Do Ho Ly Ha Ta To La Tu Du
""".split()

MALE = """
Bao Binh Cuong Chien Chinh Cong Dat Duc Dung Duy Hai Hao Hieu Hoan Huan Hung Huy Khai Khang Khiem
Khoa Khoi Kien Kiet Loc Loi Long Manh Minh Nam Nghia Nhat Phat Phong Phuc Phuoc Quang Quoc Quyet
Sang Sinh Son Tai Tan Thang Thien Thinh Tho Thong Thuan Tin Toan Tri Triet Trong Tuan Tung Tuong
Viet Vinh Vuong Bang Canh Chuong Dai Dien Duan Hiep Huu Lap Luat Nhut Thuc Tinh Toai Truyen Kha
Nhuan Doanh Dinh Bach Kinh Liem
""".split()

FEMALE = """
Anh Bich Cam Cuc Diem Dieu Duyen Giang Han Hang Hanh Hoa Hong Hue Huong Huyen Lan Lien Linh Loan
Lua Mai Mien Nga Ngan Ngoc Nguyet Nhi Nhung Oanh Phuong Quynh Suong Tam Tham Thu Thuy Thy Tram
Trang Trinh Truc Tuyet Uyen Van Xuan Yen Chau Dao Diep Gam Hau Khue Kieu Kim Lanh Lieu Luyen Man
Nhan Nhu Nuong Phung Que Sen Thoa Thom Thuong Tra Tran Tuoi Vui Xuyen Doan Lai Lam
""".split()
